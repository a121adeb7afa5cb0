//! The page script: its files, joined into one closure that evaluates to what Rust may call.

pub(crate) const SOURCE: &str = concat!(
    "(() => { \"use strict\";",
    include_str!("../script/observe/registry.js"),
    include_str!("../script/observe/roles.js"),
    include_str!("../script/observe/name.js"),
    include_str!("../script/observe/control.js"),
    include_str!("../script/observe/visibility.js"),
    include_str!("../script/observe/survey.js"),
    include_str!("../script/observe/targets.js"),
    include_str!("../script/observe/structure.js"),
    include_str!("../script/observe/caption.js"),
    include_str!("../script/observe/report.js"),
    include_str!("../script/observe/change.js"),
    include_str!("../script/observe/concealed.js"),
    include_str!("../script/observe/read.js"),
    include_str!("../script/observe/ends.js"),
    include_str!("../script/observe/api.js"),
    include_str!("../script/input/reach.js"),
    include_str!("../script/input/cover.js"),
    include_str!("../script/input/pointer.js"),
    include_str!("../script/input/field.js"),
    include_str!("../script/input/typing.js"),
    include_str!("../script/input/motion.js"),
    include_str!("../script/input/api.js"),
    include_str!("../script/mask.js"),
    "return { see: observeApi, input: inputApi, mask: maskApi } })()"
);
