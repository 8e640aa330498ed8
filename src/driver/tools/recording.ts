import { existsSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import type { Recording } from '../../contract/listener';
import { isRefusal, messageOf, Refusal } from '../../contract/refusal';
import type { Call, Client } from '../call';
import { argumentsOf, defineTool } from '../tool';

/** Stops the client's recording, if it has one. */
export function endRecording(client: Client): ReturnType<Recording['stop']> | undefined {
  const { recording } = client;
  client.recording = undefined;
  return recording?.stop();
}

async function begin({ driver, client }: Call, folder: string, video: boolean): Promise<void> {
  if (!driver.record) throw new Refusal('unsupported', 'This driver was started without a recorder.');
  if (client.recording)
    throw new Refusal('invalid_arguments', `A recording into ${client.recording.folder} is under way. Stop it first.`);
  if (existsSync(folder) && readdirSync(folder).length > 0)
    throw new Refusal(
      'invalid_arguments',
      `${folder} is not empty, and a recording overwrites nothing. Give a new folder.`,
    );
  const recording = (client.recording = driver.record({ folder, video }));
  await recording.started.catch(() => endRecording(client));
}

export const recordingTools = {
  start_recording: defineTool({
    kind: 'lifecycle',
    description: "Records this client's actions, with a picture before and after each, and a video of the screen.",
    input: argumentsOf({
      output_dir: z.string().min(1).describe('A folder that is empty, or not there yet.'),
      record_video: z.boolean().default(true),
    }),
    output: z.object({ recording: z.literal(true), output_dir: z.string() }),
    async run(call, { output_dir, record_video }) {
      const folder = resolve(output_dir);
      await begin(call, folder, record_video).catch((error: unknown) => {
        if (isRefusal(error)) throw error;
        throw new Refusal(
          'recording_failed',
          `Cannot record into ${folder}: ${messageOf(error)}. Give another folder.`,
        );
      });
      return { recording: true as const, output_dir: folder };
    },
  }),

  stop_recording: defineTool({
    kind: 'lifecycle',
    description: "Ends this client's recording, and answers when its files are final.",
    input: argumentsOf({}),
    output: z.object({
      recording: z.literal(false),
      output_dir: z.string(),
      turns: z.int(),
      video_path: z.string().optional(),
    }),
    async run({ client }) {
      if (!client.recording)
        throw new Refusal('invalid_arguments', 'This client is not recording. Call start_recording first.');
      const { folder } = client.recording;
      const { turns, video } = await endRecording(client)!;
      return { recording: false as const, output_dir: folder, turns, video_path: video };
    },
  }),
};
