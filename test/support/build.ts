import { execFileSync } from 'node:child_process'

/** Reading threads, the embedded database and the process tests run built code, which must not be stale. */
export function setup(project) {
  const build = () =>
    void execFileSync(process.execPath, ['scripts/build.js'], { cwd: project.config.root, stdio: 'inherit' })
  build()
  project.onTestsRerun(build)
}
