import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { loadBody } from '../../apps/core/store/bodies/bodies.ts'
import { openDatabase } from '../../apps/core/store/db/open.ts'
import { silentLog } from '../support/database.ts'
import { noise, storeVersion } from '../support/versions.ts'
import { scratchFolder, treadlight } from './command.ts'

function filesWith(text: string, folder: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path).includes(text))
}

test('compact leaves deleted text in no file, and keeps the rest', { timeout: 180_000 }, async () => {
  const dataDir = scratchFolder()
  const env = { TREADLIGHT_DATA_DIR: dataDir }
  const open = () => openDatabase({ databaseUrl: undefined, dataDir, log: silentLog })
  const before = await open()
  // The name gets into a table, its indexes, its statistics, a TOAST table and the write-ahead log.
  await before.query(`
    INSERT INTO hosts (host, lane) VALUES ('kept', 'kept'), ('Quillfeather', 'Quillfeather');
    INSERT INTO bodies VALUES ('large', 'br', 1, repeat('Quillfeather', 9000)::bytea);
    ANALYZE hosts;
    DELETE FROM hosts WHERE host <> 'kept';
    DELETE FROM bodies;
    INSERT INTO jobs (id, series, spec, created_at, deleted_at)
    VALUES (gen_random_uuid(), 'Quillfeather', '{}', now(), now())`)
  const page = (day: number) => Buffer.concat([noise(day, 10), noise('page', 200_000)])
  const first = await storeVersion(before, 'http://shop.example/', page(1))
  await storeVersion(before, 'http://shop.example/', page(2))
  expect(await treadlight(['compact'], env)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Stop the service'),
  })
  await before.close()
  expect(filesWith('Quillfeather', dataDir).length).toBeGreaterThanOrEqual(5)

  expect(await treadlight(['compact'], env)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Bodies took 0.4 MB, and now take 0.2 MB: 0.2 MB saved.'),
  })
  expect(filesWith('Quillfeather', dataDir)).toEqual([])
  expect(readdirSync(dataDir)).toEqual(['lock', 'postgres'])
  const after = await open()
  onTestFinished(() => after.close())
  expect((await after.query('SELECT host FROM hosts')).rows).toEqual([{ host: 'kept' }])
  expect((await loadBody(after, first.hash))?.equals(first.bytes)).toBe(true)
})
