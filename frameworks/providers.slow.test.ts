import { describeProviderTable } from './testing/provider-table.js';

describeProviderTable(['openai', 'anthropic', 'openai-agents', 'ai-sdk', 'langgraph', 'strands']);
