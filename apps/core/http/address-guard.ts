import { isIP } from 'node:net'
import ipaddr from 'ipaddr.js'
import { RequestError } from '../request-error.ts'

type Address = ipaddr.IPv4 | ipaddr.IPv6
type Network = [Address, number]

/** IPv6 forms that lead to an IPv4 address, and the byte at which they hold it. */
const IPV4_CARRIERS = [
  { network: ipaddr.parseCIDR('::ffff:0:0/96'), offset: 12 }, // IPv4-mapped, RFC 4291
  { network: ipaddr.parseCIDR('64:ff9b::/96'), offset: 12 }, // NAT64, RFC 6052
  { network: ipaddr.parseCIDR('2002::/16'), offset: 2 }, // 6to4, RFC 3056
]

/** No public IPv6 address is given out beyond this range. */
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3')

/** Azure's platform services, which answer only inside a machine although the address looks public. */
const HOST_SERVICES = ipaddr.parseCIDR('168.63.129.16/32')

function isIn(address: Address, network: Network): boolean {
  return address.kind() === network[0].kind() && address.match(network)
}

function destinationOf(address: Address): Address {
  const carrier = IPV4_CARRIERS.find(({ network }) => isIn(address, network))
  if (!carrier) return address
  return ipaddr.fromByteArray(address.toByteArray().slice(carrier.offset, carrier.offset + 4))
}

function isPublic(address: Address): boolean {
  if (address.range() !== 'unicast') return false
  return address.kind() === 'ipv4' ? !isIn(address, HOST_SERVICES) : isIn(address, GLOBAL_IPV6)
}

/** Makes the test of whether an IP address may be connected to: it is public, or in one of the networks. */
export function addressGuard(allowNetworks: string[]): (address: string) => boolean {
  const networks = allowNetworks.flatMap(parseNetworks).map((network) => ipaddr.parseCIDR(network))
  return (text) => {
    if (isIP(text) === 0 || !ipaddr.isValid(text)) return false
    const address = ipaddr.parse(text)
    const destination = destinationOf(address)
    return (
      isPublic(destination) ||
      networks.some((network) => isIn(address, network) || isIn(destination, network))
    )
  }
}

function parseNetwork(entry: string): string {
  const [address = '', ...prefix] = entry.split('/')
  const version = isIP(address)
  const network = prefix.length > 0 ? entry : `${address}/${version === 4 ? 32 : 128}`
  // Node's test comes first, since ipaddr.js also reads "10" and "010.0.0.1" as addresses, which is rarely intended.
  if (version !== 0 && ipaddr.isValidCIDR(network)) return network
  throw new RequestError('invalid', `"${entry}" is not an IP address or a CIDR range such as 10.0.0.0/8.`)
}

/** Reads a list of CIDR ranges and bare addresses, separated by commas or spaces, as CIDR ranges. */
export function parseNetworks(text: string): string[] {
  return text
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(parseNetwork)
}
