import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { createClient } from '../workers/client.ts';
import { connectToWorker } from '../workers/connection.ts';
import { watchCompanion } from './companion/connection.ts';
import { startSupply } from './disk/session.ts';
import { App } from './shell/App.tsx';
import { Embed } from './shell/Embed.tsx';
import { keepForOffline } from './shell/offline.ts';
import { startRunner } from './state/runner.ts';
import { supplyNow } from './state/store.ts';
import { openEmbedded, restoreSession, wantsEmbed } from './documents/session.ts';
import './styles/base.css';
import './styles/shell.css';
import './styles/workbench.css';
import './styles/pictures.css';
import './styles/lists.css';
import './styles/banks.css';
import './styles/sandbox.css';
import './styles/embed.css';

const isEmbedded = wantsEmbed();

void (isEmbedded ? openEmbedded() : restoreSession().then(startSupply)).then(() => {
  if (!isEmbedded) watchCompanion();
  startRunner(createClient(connectToWorker, supplyNow));
  if (import.meta.env.PROD && !isEmbedded) void keepForOffline(import.meta.url.replace(/.*\//, ''));
  createRoot(document.getElementById('root') ?? document.body).render(
    <StrictMode>{isEmbedded ? <Embed /> : <App />}</StrictMode>,
  );
});
