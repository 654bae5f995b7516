export interface Place {
  file: string;
  line?: number;
}

/** The user gave something that cannot be used. The message names the cause and the fix; the command exits 2. */
export class InputError extends Error {
  constructor(message: string, place?: Place) {
    super(place ? `${place.file}${place.line ? `:${place.line}` : ''}: ${message}` : message);
  }
}

/** A server refused our credentials. Trying again will not help until someone mends them. */
export class AuthenticationError extends Error {}

/** A server gave no usable answer, so nothing is known about what it did. */
export class UnreachableError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
