import fc from 'fast-check'
import { expect, test } from 'vitest'
import { addressGuard, parseNetworks } from '../../../apps/core/http/address-guard.ts'

const isPublic = addressGuard([])

const NOT_PUBLIC =
  `0.0.0.0 0.9.9.9 10.1.2.3 100.64.0.1 127.9.9.9 169.254.7.7 172.31.255.255 192.0.0.8 192.0.2.1
  192.168.4.4 198.18.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::7f00:1 ::ffff:a00:1
  ::ffff:0:a00:1 64:ff9b::a00:1 64:ff9b:1::1 2002:c0a8:101::1 2001::1 2001:db8::1 3fff::1 100::1 fd12::1 fe80::1%eth0
  fec0::1 ff02::1 shop.example 0177.0.0.1`.split(/\s+/)

test.each(NOT_PUBLIC)('%s is closed', (address) => expect(isPublic(address)).toBe(false))

test.each(['11.0.0.1', '172.32.0.1', '100.128.0.1', '2a00:1::1', '64:ff9b::b00:1'])('%s is open', (address) =>
  expect(isPublic(address)).toBe(true),
)

test('an IPv4 address is judged the same in every IPv6 wrapping', () => {
  const isAllowed = addressGuard(['10.0.0.0/9'])
  const property = fc.property(fc.ipV4(), (address) => {
    const hex = Buffer.from(address.split('.').map(Number)).toString('hex')
    const groups = `${hex.slice(0, 4)}:${hex.slice(4)}`
    for (const form of [`::ffff:${address}`, `64:ff9b::${groups}`, `2002:${groups}::5`]) {
      expect(isAllowed(form)).toBe(isAllowed(address))
    }
  })
  fc.assert(property, { seed: 7, numRuns: 500 })
})

test('a network opens its own addresses and no others', () => {
  const isAllowed = addressGuard(['10.1.0.0/16', 'fd00::7'])
  expect(['10.1.9.9', '10.2.0.1', 'fd00::7', 'fd00::8'].map(isAllowed)).toEqual([true, false, true, false])
})

test('a list of networks is read as people type it', () => {
  expect(parseNetworks(' 10.0.0.0/8,127.0.0.1, ::1\n')).toEqual(['10.0.0.0/8', '127.0.0.1/32', '::1/128'])
})

test.each(['localhost', '10/8', '10.0.0.0/33', '10.0.0.0/', '010.0.0.1', '::/8/8'])(
  '%s is no network',
  (text) => expect(() => parseNetworks(text)).toThrow(text),
)
