import { readFileSync } from 'node:fs'

// While a process holds a WebAssembly module, V8 gives its compiled code to every thread that loads the same bytes.
// Without this, each embedded database compiles PGlite again, which takes about 3 s of CPU.
const wasm = new URL('../../node_modules/@electric-sql/pglite/dist/pglite.wasm', import.meta.url)
const kept = globalThis as { pglite?: object }
kept.pglite ??= new WebAssembly.Module(readFileSync(wasm))
