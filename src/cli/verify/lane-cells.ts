import { cell } from '../../runner/cells/cell';
import { matrixOn } from '../../runner/cells/matrix';
import { currentLane } from './lane';

for (const { declaration, body } of matrixOn(currentLane().desktop.desktopKind)) cell(declaration, body);
