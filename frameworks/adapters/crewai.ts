import { join } from 'node:path';
import { commandName } from '../../harness/base/package.js';
import { crewaiVersion, interpreter, sourceFolder } from '../crewai/environment.js';
import { defineFramework } from '../define.js';

export default defineFramework({
  name: 'crewai',
  wire: 'chat',
  otherWires: ['responses'],
  command: (userFolder) => [interpreter(userFolder), join(sourceFolder, 'main.py')],
  versions(userFolder) {
    const crewai = crewaiVersion(userFolder);
    return crewai === undefined ? null : { crewai };
  },
  get install(): string {
    return `${process.env.MUSTFAIL_PYTHON ? 'unset MUSTFAIL_PYTHON; ' : ''}${commandName} setup crewai`;
  },
});
