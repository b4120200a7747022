import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import PostalMime, { type Email } from 'postal-mime'
import { SMTPServer } from 'smtp-server'

const refusal = (responseCode: number, message: string) => Object.assign(new Error(message), { responseCode })

/** An SMTP server on 127.0.0.1 that wants a login. It does not know `nobody@`, and `full@` has no room. */
export async function openMailServer(login = { user: 'mailer', password: 'p@ss/word' }) {
  const inbox: (Email & { recipients: string[] })[] = []
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    onAuth({ username, password }, _session, done) {
      if (username === login.user && password === login.password) done(null, { user: username })
      else done(refusal(535, `${username} with ${password} is not known`))
    },
    onRcptTo({ address }, _session, done) {
      if (address.startsWith('nobody@')) done(refusal(550, 'No such mailbox'))
      else done(address.startsWith('full@') ? refusal(452, 'Mailbox full') : undefined)
    },
    async onData(stream, { envelope }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address)
      inbox.push({ ...(await PostalMime.parse(await buffer(stream))), recipients })
      done()
    },
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.server.address() as AddressInfo
  return {
    inbox,
    login,
    url: `smtp://${login.user}:${encodeURIComponent(login.password)}@127.0.0.1:${port}`,
    close: () => new Promise<void>((resolve) => server.close(resolve)),
  }
}
