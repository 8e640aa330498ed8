// The limits that every clipboard shares.
import { Refusal } from './refusal';

export const mostClipboardBytes = 256 * 2 ** 20;

export function tooMuchToRead(): never {
  throw new Refusal(
    'unsupported',
    `The clipboard holds more than ${mostClipboardBytes / 2 ** 20} MiB, which is too much to read.`,
  );
}

export function notHandedOver(): never {
  throw new Refusal('app_not_responding', 'The app that owns the clipboard did not hand it over.');
}
