import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { packagePath } from '../../apps/core/package-root.ts'

function withOnlyIpv6(...command: string[]) {
  const script = 'ip link set lo up && ip address del 127.0.0.1/8 dev lo && exec "$@"'
  return spawnSync('unshare', ['--net', 'sh', '-c', script, 'sh', ...command], { encoding: 'utf8' })
}

test.skipIf(withOnlyIpv6('true').status !== 0)('a machine with only IPv6 listens on ::1 by default', () => {
  const script = `
    const { readSettings } = await import(${JSON.stringify(packagePath('dist/apps/service/read-settings.js'))})
    console.log(readSettings({}, 'serve').settings.bind)`
  expect(withOnlyIpv6(process.execPath, '--input-type=module', '-e', script).stdout).toBe('::1\n')
})
