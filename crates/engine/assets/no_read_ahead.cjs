// Node reads ahead on a pipe, even after a program has closed its input. It does not on a terminal.
const stdinProperty = Object.getOwnPropertyDescriptor(process, "stdin");
Object.defineProperty(process, "stdin", {
  ...stdinProperty,
  get() {
    const stream = stdinProperty.get.call(process);
    stream._readableState.highWaterMark = 0;
    return stream;
  },
});
