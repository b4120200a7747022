const REFUSALS: [RegExp, string][] = [
  [/channel is "(.*)", and there is no such channel.*/s, 'The channel $1 has been deleted. Choose another.'],
  [
    /when\[\d+\]\.field is "(.*)", which the rules do not read.*/s,
    'The field $1 is not read. Choose another.',
  ],
  [/when\[\d+\]\.field is "(.*)", but \w+ needs one number.*/s, 'The field $1 is not read as one number.'],
]

/** The API's refusal of an alert, in the form's words. */
export function refusalWords(detail: string): string {
  const [, index, fault = ''] = /^alerts\[(\d+)\]\.(.*)/s.exec(detail) ?? []
  const known = REFUSALS.find(([pattern]) => pattern.test(fault))
  return known ? `Alert ${Number(index) + 1}: ${fault.replace(...known)}` : detail
}
