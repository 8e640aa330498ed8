import { cell } from '../../runner/cells/cell';
import { matrix } from '../../runner/cells/matrix';

for (const { declaration, body } of matrix) cell(declaration, body);
