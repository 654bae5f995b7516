import { AuthenticationError } from '../errors.ts';
import type { AgentContext } from './context.ts';

export const credentialsSource = 'Hadoop credentials';

export function showsRefusedCredentials(stderr: string): boolean {
  return /GSS initiate failed|No valid credentials provided|Client cannot authenticate via/.test(stderr);
}

/** Once a launch or a driver has been refused, nothing more is launched until a harmless command gets through. */
export async function credentialsWork({ problems, launcher }: AgentContext): Promise<boolean> {
  if (!problems.has(credentialsSource)) return true;
  await problems.guard(credentialsSource, async () => {
    const { stderr } = await launcher.runTool(await launcher.chooseHost(), ['hadoop', 'fs', '-ls', '-d', '/']);
    if (showsRefusedCredentials(stderr)) {
      throw new AuthenticationError('the launch user has no valid Kerberos ticket; run kinit, or set launch.kerberos');
    }
  });
  return !problems.has(credentialsSource);
}
