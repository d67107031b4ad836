import { describeProviderTable } from './testing/provider-table.js';

describeProviderTable(['crewai']);
