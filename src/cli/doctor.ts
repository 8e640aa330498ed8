import { type Check, diagnose } from '../desktop/doctor';

function lineOf({ name, status, required, package: from, detail }: Check): string {
  const mark = status === 'ok' ? 'ok' : required ? 'MISSING' : 'absent';
  const notes = [status !== 'ok' && from && `package ${from}`, detail].filter(Boolean);
  return `${mark.padEnd(8)}${name}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}`;
}

export function doctor({ json }: { json?: boolean }): void {
  const report = diagnose();
  const verdict = report.ok ? 'This machine can run private desktops.' : 'This machine cannot run private desktops.';
  const text = [...report.checks.map(lineOf), '', verdict, ...report.remedies].join('\n');
  console.log(json ? JSON.stringify(report, undefined, 2) : text);
  if (!report.ok) process.exitCode = 1;
}
