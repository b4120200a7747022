import { TreadlightError } from '../../client/index.ts'

export function errorWords(error: Error): string {
  const isUnanswered = error instanceof TreadlightError ? !error.status : error instanceof TypeError
  return isUnanswered ? 'The service does not answer. Check that it is running.' : error.message
}
