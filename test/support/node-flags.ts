/**
 * For each child process that may start the embedded database. V8 would spend seconds optimising PGlite's code, which a test
 * never earns back. With this it optimises only what a test runs for long.
 */
export const NODE_FLAGS = ['--wasm-tiering-budget=200000000']
