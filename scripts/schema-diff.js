// Prisma's command line downloads a native engine for this. The WebAssembly build comes from npm.
import { readFileSync } from 'node:fs'
import { PrismaPg } from '@prisma/adapter-pg'
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils'

async function loadEngine() {
  const entry = new URL('../node_modules/@prisma/schema-engine-wasm/', import.meta.url)
  const bindings = await import(new URL('schema_engine_bg.js', entry).href)
  const binary = readFileSync(new URL('schema_engine_bg.wasm', entry))
  const { instance } = await WebAssembly.instantiate(binary, { './schema_engine_bg.js': bindings })
  bindings['__wbg_set_wasm'](instance.exports)
  instance.exports['__wbindgen_start']()
  return bindings.SchemaEngine
}

const SchemaEngine = await loadEngine()

function target(content) {
  if (content === undefined) return { tag: 'empty' }
  return { tag: 'schemaDatamodel', files: [{ path: 'schema.prisma', content }] }
}

/** The SQL that leads from one Prisma schema (undefined: an empty database) to another. */
export async function diffSchemas(before, after, pool) {
  const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPg(pool))
  const engine = await SchemaEngine.new({ datamodels: [['schema.prisma', after]] }, () => {}, adapter)
  const { stdout } = await engine.diff({
    from: target(before),
    to: target(after),
    script: true,
    exitCode: null,
    filters: { externalTables: [], externalEnums: [] },
  })
  return stdout
}
