/** Abbreviations that the runtime takes as a zone, but perhaps not as the one that was meant. */
const MISLEADING = new Map([
  [
    'ACT',
    { readAs: 'the time of Darwin', meant: 'Australia/Sydney, America/Rio_Branco or Australia/Darwin' },
  ],
  ['ART', { readAs: 'the time of Egypt', meant: 'America/Argentina/Buenos_Aires or Africa/Cairo' }],
  ['AST', { readAs: 'the time of Alaska', meant: 'America/Halifax, America/Puerto_Rico or Asia/Riyadh' }],
  ['BST', { readAs: 'the time of Bangladesh', meant: 'Europe/London or Asia/Dhaka' }],
  ['CST', { readAs: 'the time of Chicago', meant: 'America/Chicago, America/Mexico_City or Asia/Shanghai' }],
  ['ECT', { readAs: 'the time of Paris', meant: 'America/Guayaquil or Europe/Paris' }],
  ['EST', { readAs: 'UTC-5 with no summer time', meant: 'America/New_York or America/Panama' }],
  ['IST', { readAs: 'the time of India', meant: 'Asia/Kolkata, Europe/Dublin or Asia/Jerusalem' }],
  ['MIT', { readAs: 'the time of Samoa', meant: 'Pacific/Marquesas or Pacific/Apia' }],
  ['MST', { readAs: 'UTC-7 with no summer time', meant: 'America/Denver or America/Phoenix' }],
  ['NST', { readAs: 'the time of New Zealand', meant: 'America/St_Johns or Pacific/Auckland' }],
  ['SST', { readAs: 'the time of the Solomon Islands', meant: 'Asia/Singapore or Pacific/Pago_Pago' }],
  ['VST', { readAs: 'the time of Vietnam', meant: 'America/Caracas or Asia/Ho_Chi_Minh' }],
])

/** Why the name of a time zone is refused, and what to write instead. Null if it can be taken. */
export function misleadingZone(name: string): string | null {
  const zone = MISLEADING.get(name.toUpperCase())
  if (!zone) return null
  return `"${name}" has more than one meaning, and would be read as ${zone.readAs}. Name the place, such as ${zone.meant}.`
}
