import { expect, test } from 'vitest'
import { applyDelta, encodeDelta } from '../../../../apps/core/store/bodies/deltas/codec.ts'
import { noise } from '../../../support/versions.ts'

const MAGIC = Buffer.from([0x37, 0xa4, 0x30, 0xec])
const small = noise('small', 20_000)
const large = noise('large', 5_000_000)
const joined = (...parts: Buffer[]) => Buffer.concat(parts)

test.for([
  ['an edit', joined(small.subarray(0, 900), noise(1, 20), small.subarray(950)), small, 100],
  ['a base that starts like a trained dictionary', small, joined(MAGIC, small), 100],
  ['an insertion before several MB', joined(noise(2, 50_000), large), large, 52_000],
  ['an edit of 1 MB', joined(noise(2, 20), large.subarray(0, 1_000_000)), large.subarray(0, 1_000_000), 1000],
  ['a body that goes on far beyond its base', joined(small, Buffer.alloc(5_000_000)), small, 1000],
  ['an empty base', small, Buffer.alloc(0), 20_100],
  ['an empty body', Buffer.alloc(0), small, 10],
] as const)('a delta gives the body back: %s', ([, body, base, mostBytes]) => {
  const delta = encodeDelta(body, base)
  expect(delta.length).toBeLessThan(mostBytes)
  expect(body.equals(applyDelta(delta, base)!)).toBe(true)
})

test('a delta is refused if any byte is changed, or its end is lost', () => {
  const delta = encodeDelta(joined(noise(3, 20), small), small)
  for (const [at, byte] of delta.entries()) {
    expect(applyDelta(Uint8Array.from(delta).fill(byte ^ 0x40, at, at + 1), small)).toBeNull()
    expect(applyDelta(delta.subarray(0, at), small)).toBeNull()
  }
})

test('a stored delta of several pieces stays readable', () => {
  const body = joined(noise(4, 10), large)
  const saved = `
    TxxS6tQAAAAotS/9oAAAIACkAABQHYqQTE//V5vCjwEA8/8NADAnSEwAAAjzAQD8/zkQAkwAAAhjAQD8/zkQAkwAAAhWAQD8/zkQ
    AkwAAAgbAQD8/zkQAkwAAAjwAQD8/zkQAkwAAAiFAQD8/zkQAkwAAAiHAQD8/zkQAkwAAAg5AQD8/zkQAkwAAAhNAQD8/zkQAkwA
    AAgLAQD8/zkQAkwAAAgOAQD8/zkQAkwAAAinAQD8/zkQAkwAAAiIAQD8/zkQAkwAAAgyAQD8/zkQAk0AAAiVAQD8/zkQAsoAAAAo
    tS/9oAAAIABUAAAAAQD9/01LLCdATAAACFcBAPz/ORACTAAACC0BAPz/ORACTAAACHoBAPz/ORACTAAACDMBAPz/ORACTAAACPUB
    APz/ORACTAAACKcBAPz/ORACTAAACIIBAPz/ORACTAAACKgBAPz/ORACTAAACBsBAPz/ORACTAAACDwBAPz/ORACTAAACM4BAPz/
    ORACTAAACOMBAPz/ORACTAAACMkBAPz/ORACTAAACBIBAPz/ORACTQAACEMBAPz/ORACXQAAACi1L/2gSksMAFQAAAABAP3/TUvM
    LRBMAAAImwEA/P85EAJMAAAI8QEA/P85EAJMAAAIdwEA/P85EAJMAAAI3QEA/P85EAJMAAAIHQEA/P85EAJFAAAI4gEARssOhA==`
  expect(body.equals(applyDelta(Buffer.from(saved, 'base64'), large)!)).toBe(true)
})
