import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { packagePath } from '../apps/core/package-root.ts'

test("npm scripts use only what Windows's shell has too", () => {
  const { scripts } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'))
  for (const command of Object.values<string>(scripts).flatMap((script) => script.split(' && ')))
    expect(command).toMatch(/^(node|tsc|vitest|oxlint|prettier) [\w ./-]+$/)
})

test.skipIf(process.platform === 'win32')(
  'a program that npm started is told to stop when its shell ends',
  async () => {
    const folder = mkdtempSync(join(tmpdir(), 'treadlight-run-'))
    onTestFinished(() => rmSync(folder, { recursive: true }))
    const program = join(folder, 'program.mjs')
    writeFileSync(
      program,
      `const alive = setTimeout(() => {}, 30_000)
     process.on('SIGTERM', () => (console.log('stopped', process.argv[2]), clearTimeout(alive)))
     console.error('ready')`,
    )
    const command = '"$0" scripts/run.js "$1" serve; true'
    const shell = spawn('sh', ['-c', command, process.execPath, program], { cwd: packagePath('.') })
    await once(shell.stderr, 'data')
    shell.kill('SIGTERM')
    expect(await text(shell.stdout)).toBe('stopped serve\n')
  },
)
