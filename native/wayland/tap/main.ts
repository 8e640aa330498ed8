// A program that stands between apps and the compositor, and passes on what they say. Wayland tells no third party
// where a popup is, what a covered window shows, or whether an app has read its input; the tap sees all three.
import { writeSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { FdSocket } from '../../linux/fd-socket';
import { Link } from './link';
import type { Answers, Notice, Question } from './protocol';

const [forApps, ofCompositor, forDrivers] = process.argv.slice(2) as [string, string, string];
const mostUnreadBytes = 2 ** 20;
const links = new Set<Link>();
const drivers = new Set<Socket>();

const say = (driver: Socket, notice: Notice): boolean => driver.write(`${JSON.stringify(notice)}\n`);

function tell(notice: Notice): void {
  for (const driver of drivers) if (driver.writableLength < mostUnreadBytes) say(driver, notice);
}

async function answerTo({ ask, window }: Question): Promise<Answers[keyof Answers]> {
  for (const link of links) link.catchUp();
  if (ask === 'list') return [...links].flatMap(({ follower }) => follower.list());
  const link = [...links].find(({ follower }) => follower.find(window));
  if (ask === 'layers') return link?.follower.find(window)?.layers() ?? [];
  // A toolkit answers as it reads, and handles what it has read only then. It reads again once it has.
  for (let pings = 0; pings < 2 && link && links.has(link); pings++) await link.ping();
  return true;
}

FdSocket.listen(forApps, (app) => {
  const link = new Link(app, FdSocket.connect(ofCompositor), tell, () => links.delete(link));
  links.add(link);
});

createServer((driver) => {
  drivers.add(driver);
  driver.on('close', () => drivers.delete(driver));
  createInterface(driver)
    .on('error', () => driver.destroy())
    .on('line', (line) => {
      const question = JSON.parse(line) as Question;
      void answerTo(question).then((answer) => say(driver, { serial: question.serial, answer }));
    });
}).listen(forDrivers, () => writeSync(3, 'ready\n'));
