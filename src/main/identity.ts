import { version } from '../../package.json';

/** How we introduce ourselves to servers and Views. */
export const IDENTITY = { name: 'Viewfinder', version };
