import type { Message } from '../alerts/message.ts'
import { codeOf, detailOf } from '../http/failure.ts'
import type { MailSettings } from '../settings.ts'
import { SEND_TIMEOUT_MS, type SendResult } from './delivery.ts'

function failure(error: unknown): Pick<SendResult, 'status' | 'error'> {
  const code = codeOf(error)
  const reply = error instanceof Error && 'responseCode' in error ? Number(error.responseCode) : 0
  if (code === 'EABORT') {
    return {
      status: 'pending',
      error: `The mail server did not take the message within ${SEND_TIMEOUT_MS} ms.`,
    }
  }
  // The server's own words may repeat the login.
  if (code === 'EAUTH' || reply === 530) {
    return { status: 'pending', error: 'The mail server wants a valid login. Check TREADLIGHT_SMTP_URL.' }
  }
  if (code === 'EENVELOPE' || code === 'EMESSAGE') {
    // RFC 5321 §4.2.1: after a 5xx reply the same message must not be sent again.
    return {
      status: reply >= 500 ? 'failed' : 'pending',
      error: `The mail server refused it: ${detailOf(error)}`,
    }
  }
  const cause = detailOf(error).replace(/\.$/, '')
  return {
    status: 'pending',
    error: `The connection to the mail server failed: ${cause}. Check TREADLIGHT_SMTP_URL.`,
  }
}

export async function sendMail(
  mail: MailSettings | undefined,
  { id, to }: { id: string; to: string[] },
  { title, body }: Message,
): Promise<SendResult> {
  if (!mail) {
    const error = 'TREADLIGHT_SMTP_URL and TREADLIGHT_MAIL_FROM are not set for the process that sends.'
    return { status: 'pending', httpStatus: null, error }
  }
  // Loaded only by installations that send mail.
  const { createTransport } = await import('nodemailer')
  try {
    const { rejected } = await createTransport(mail.smtpUrl).sendMail({
      from: mail.from,
      to,
      // A mail program decodes "=?" even in a subject that is otherwise plain.
      subject: title.replaceAll('=?', '= ?'),
      text: body,
      // The same on every attempt, so that a mailbox can drop a repeat.
      messageId: `<${id}@${mail.from.address.split('@')[1]}>`,
      // RFC 3834: no out-of-office replies.
      headers: { 'Auto-Submitted': 'auto-generated' },
      signal: AbortSignal.timeout(SEND_TIMEOUT_MS),
    })
    const error =
      rejected.length > 0 ? `The mail server refused ${rejected.join(', ')}, and took the others.` : null
    return { status: 'delivered', httpStatus: null, error }
  } catch (error) {
    return { ...failure(error), httpStatus: null }
  }
}
