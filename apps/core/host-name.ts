/** The name under which a URL's host is paced and stored: lower case, no port, no leading "www.". */
export function hostOf(url: string | URL): string {
  const { hostname } = typeof url === 'string' ? new URL(url) : url
  const name = hostname.endsWith('.') ? hostname.slice(0, -1) : hostname
  return name.startsWith('www.') && name.includes('.', 4) ? name.slice(4) : name
}
