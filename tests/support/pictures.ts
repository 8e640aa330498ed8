import { PNG } from 'pngjs';

export const decode = (png) => PNG.sync.read(png);

/** What part of a picture has one colour. */
export function shareOf({ data }, [red, green, blue]) {
  let count = 0;
  for (let at = 0; at < data.length; at += 4)
    count += Number(data[at] === red && data[at + 1] === green && data[at + 2] === blue);
  return count / (data.length / 4);
}
