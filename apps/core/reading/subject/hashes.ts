const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_'
/** 18 bits: enough to compare two names, and so few that many words share each hash. */
const HASH_LENGTH = 3
const MOST_HASHES = 20
const LONGEST_TEXT = 300

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{N}])+`, 'gu')

/** In lower case and without accents, as in a slug. In a script without spaces, each character is a word. */
export function wordsOf(text: string): string[] {
  return text.slice(0, LONGEST_TEXT).normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().match(WORD) ?? []
}

/** FNV-1a, folded. Hashes are stored, so this must never change. */
export function shortHash(text: string): string {
  let hash = 0x811c9dc5
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
  hash ^= hash >>> 18
  return DIGITS.charAt(hash & 63) + DIGITS.charAt((hash >>> 6) & 63) + DIGITS.charAt((hash >>> 12) & 63)
}

export function joinHashes(words: string[]): string {
  return [...new Set(words)].slice(0, MOST_HASHES).map(shortHash).join('')
}

export function splitHashes(joined: string): Set<string> {
  const hashes = new Set<string>()
  for (let at = 0; at < joined.length; at += HASH_LENGTH) hashes.add(joined.slice(at, at + HASH_LENGTH))
  return hashes
}

export function countShared(one: Set<string>, other: Set<string>): number {
  return [...one].filter((member) => other.has(member)).length
}
