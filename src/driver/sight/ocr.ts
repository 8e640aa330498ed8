import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import type { Frame } from '../../contract/backend';
import { crop } from '../../contract/frames';
import { intersect, type Rect, translate } from '../../contract/geometry';
import { Lock } from '../../contract/lock';
import type { Progress } from '../../contract/progress';
import { Refusal } from '../../contract/refusal';
import { textReader } from '../../desktop/requirements';
import { type Page, pagesOf, tiffOf } from './ocr-pages';
import { findLines } from './text-lines';

const mostLines = 2000;
const readingMs = 60_000;
const remembered = 20_000;
/** In percent. Icons and ornaments are read as words too, with less. */
const leastConfidence = 30;

export interface Word {
  text: string;
  box: Rect;
}

interface Reading {
  words: Word[];
  /** The mean of its words'. */
  confidence: number;
}

/** The words of each line that has been read, by its pixels: after a change, only what has changed is read again. */
const known = new Map<string, Word[]>();
const oneAtATime = new Lock();

/** The lines of text in a picture, in reading order. */
export async function readLines(frame: Frame, language: string, progress: Progress): Promise<Word[][]> {
  if (!textReader.present()) {
    throw new Refusal(
      'unsupported',
      `Reading text from the screen needs Tesseract, and ${textReader.name} is not on the PATH. Install the package ${textReader.package}.`,
    );
  }
  const lines = findLines(frame).map(({ x, y, width, height }) => {
    const area = intersect({ x: 0, y: 0, ...frame }, { x, y, width: width + 1, height: height + 1 })!;
    const picture = crop(frame, area);
    const key = createHash('sha1').update(`${language} ${area.width} `).update(picture.pixels).digest('base64');
    return { area, picture, key };
  });
  if (lines.length > mostLines) {
    throw new Refusal(
      'unsupported',
      `More than ${mostLines} things there look like lines of text. Search inside a smaller element.`,
    );
  }
  return oneAtATime.run(async () => {
    if (known.size > remembered) known.clear();
    const unread = new Map(lines.filter(({ key }) => !known.has(key)).map(({ key, picture }) => [key, picture]));
    if (unread.size > 0) {
      const shown = [...unread].map(([key, picture]) => ({ key, pages: pagesOf(picture) }));
      const read = await recognize(
        shown.flatMap(({ pages }) => pages),
        language,
        progress,
      );
      for (const { key, pages } of shown) known.set(key, surestOf(read.splice(0, pages.length)));
    }
    return lines
      .map(({ area, key }) => known.get(key)!.map(({ text, box }) => ({ text, box: translate(box, area) })))
      .filter((words) => words.length > 0);
  });
}

function surestOf(readings: Reading[]): Word[] {
  return readings.reduce((best, reading) => (reading.confidence > best.confidence ? reading : best)).words;
}

/** Each line is a page of its own. Given a whole window, Tesseract takes borders for letters and skips short labels. */
async function recognize(pages: Page[], language: string, progress: Progress): Promise<Reading[]> {
  const singleLine = ['--psm', '7', '--dpi', '300', '-c', 'tessedit_do_invert=0', '-c', 'tessedit_create_tsv=1'];
  // It has time of its own, as the time that is left for the app may be too short ever to finish.
  const running = promisify(execFile)(textReader.name, ['stdin', 'stdout', '-l', language, ...singleLine], {
    // Its threads slow it down several times on a busy machine.
    env: { ...process.env, OMP_THREAD_LIMIT: '1' },
    signal: progress.signal,
    timeout: readingMs,
    maxBuffer: 64 * 2 ** 20,
  });
  // If it stops reading, its exit says why.
  running.child.stdin!.on('error', () => {}).end(tiffOf(pages));
  const { stdout } = await running.catch((error: Error & { stderr?: string; killed?: boolean }) => {
    progress.throwIfAborted();
    throw failure(error);
  });

  const readings = pages.map((): Reading => ({ words: [], confidence: 0 }));
  for (const row of stdout.split('\n').slice(1)) {
    const cells = row.split('\t');
    const [page, x, y, width, height, confidence] = [1, 6, 7, 8, 9, 10].map((cell) => Number(cells[cell]));
    // A caret, or what is left of a border, is read as a bar.
    const text = cells[11]?.trim().replace(/^\|+|\|+$/g, '');
    if (!text || confidence! < leastConfidence) continue;
    const box = pages[page! - 1]!.inLine({ x: x!, y: y!, width: width!, height: height! });
    const reading = readings[page! - 1]!;
    if (box) reading.confidence += (confidence! - reading.confidence) / reading.words.push({ text, box });
  }
  return readings;
}

function failure({ message, stderr = '', killed }: Error & { stderr?: string; killed?: boolean }): Refusal {
  const [, lacking] = /Failed loading language '(\w+)'/.exec(stderr) ?? [];
  const why = lacking
    ? `has no data for the language "${lacking}". Install the package ${textReader.package}-${lacking.replaceAll('_', '-')}`
    : killed
      ? `did not finish in ${readingMs / 1000} s. Search inside a smaller element`
      : `failed: ${stderr.trim().split('\n').at(-1) || message}. Reinstall the package ${textReader.package}`;
  return new Refusal('unsupported', `Tesseract ${why}.`);
}
