// Checks each part of the source that has compiler settings of its own.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'

const projects = ['.', 'apps/dashboard', 'bench'].filter((folder) => existsSync(`${folder}/tsconfig.json`))

for (const project of projects) {
  const { status } = spawnSync(`tsc --noEmit -p ${project}`, { stdio: 'inherit', shell: true })
  if (status !== 0) process.exitCode = 1
}
