pub(crate) const SOURCE: &str = concat!(
    "(() => {",
    include_str!("../script/shim.js"),
    include_str!("../script/input/reach.js"),
    include_str!("../script/input/cover.js"),
    include_str!("../script/input/pointer.js"),
    include_str!("../script/input/field.js"),
    include_str!("../script/input/typing.js"),
    include_str!("../script/input/motion.js"),
    include_str!("../script/input/api.js"),
    "return { observe: shimObserve, input: inputApi } })()"
);
