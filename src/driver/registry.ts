import type { z } from 'zod';
import type { Tool } from './tool';
import { appTools } from './tools/apps';
import { clipboardTools } from './tools/clipboard';
import { dragTools } from './tools/drag';
import { healthTools } from './tools/health';
import { fileDialogTools } from './tools/file-dialog';
import { menuTools } from './tools/menu';
import { virtualListTools } from './tools/virtual-lists';
import { keyboardTools } from './tools/keyboard';
import { livePictureTools } from './tools/live-picture';
import { pointerTools } from './tools/pointer';
import { queryTools } from './tools/queries';
import { recordingTools } from './tools/recording';
import { scrollTools } from './tools/scroll';
import { sessionTools } from './tools/sessions';
import { shellTools } from './tools/shell';
import { snapshotTools } from './tools/snapshots';
import { valueTools } from './tools/values';
import { verifyTools } from './tools/verify';
import { windowTools } from './tools/windows';

export const tools = {
  ...appTools,
  ...windowTools,
  ...snapshotTools,
  ...livePictureTools,
  ...queryTools,
  ...verifyTools,
  ...pointerTools,
  ...dragTools,
  ...scrollTools,
  ...keyboardTools,
  ...valueTools,
  ...menuTools,
  ...fileDialogTools,
  ...virtualListTools,
  ...clipboardTools,
  ...shellTools,
  ...recordingTools,
  ...sessionTools,
  ...healthTools,
};

export function toolNamed(name: string): Tool | undefined {
  return Object.hasOwn(tools, name) ? (tools[name as ToolName] as Tool) : undefined;
}

export type ToolName = keyof typeof tools;
export type ToolInput<Name extends ToolName> = z.input<(typeof tools)[Name]['input']>;
export type ToolOutput<Name extends ToolName> = z.output<(typeof tools)[Name]['output']>;
