// What the Rust side calls to make an input. Each reply is `{ Ok }` or `{ Err: Obstacle }`.

const inputSteps = {
  aim,
  lift,
  armPointer,
  judgePress,
  isHovered: () => pointerGuard?.hovered ?? false,
  pointsNow: (/** @type {{ id: number }} */ { id }) => requirePoints(attached(id)),
  nextPaint,
  inspectField,
  setNative,
  readSlider,
  selectOptions,
  readToggle,
  inspectUpload,
  focusTarget,
  beginTyping,
  readTyping,
  advanceBox,
  blockKeys: () => armKeys([]),
  disarmKeys,
  endKeyPress,
  scrollPane,
  ownsFrameToScroll,
  planDrop,
  dropPoint,
  placeMarks,
  liftMarks,
  pointWithin,
};

const inputApi = {
  /**
   * @param {keyof typeof inputSteps} name
   * @param {never} request
   * @param {HTMLElement} owner The element of a child frame, for the steps that take one.
   */
  async step(name, request, owner) {
    try {
      return { Ok: (await inputSteps[name](request, owner)) ?? null };
    } catch (error) {
      if (error instanceof Obstructed) return { Err: error.obstacle };
      throw error;
    }
  },
  commitField,
  drawMarks,
  fileInputOf,
  fieldOf: (/** @type {number} */ id) => {
    const target = elementWithId(id);
    return target && fieldWithin(target);
  },
};
