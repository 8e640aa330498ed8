// One look for every desktop, whatever the machine's own settings, so that two pictures of one state are the same.
import { existsSync, readFileSync } from 'node:fs';
import type { Folders } from './folders';
import { inDataFolders } from './requirements';
import type { Services } from './services';

const [sans, serif, mono] = ['DejaVu Sans', 'DejaVu Serif', 'DejaVu Sans Mono'];

/** Names that stand for a kind of font. Any other that is not installed gets the sans. */
const generic = {
  [sans]: ['sans-serif', 'sans', 'sans serif', 'system-ui'],
  [serif]: ['serif'],
  [mono]: ['monospace', 'mono'],
};
/** Well-known fonts, and what takes their place where they are not installed. */
const wellKnown = {
  [serif]: ['Times', 'Times New Roman', 'Georgia'],
  [mono]: ['Courier', 'Courier New', 'Consolas', 'Menlo', 'Monaco', 'fixed'],
};

const aliases = (names: Record<string, string[]>, how: 'prefer' | 'accept'): string =>
  Object.entries(names)
    .flatMap(([font, asked]) =>
      asked.map(
        (name) => `<alias binding="same"><family>${name}</family><${how}><family>${font}</family></${how}></alias>`,
      ),
    )
    .join('\n  ');

const rendering = `
    <edit name="antialias"><bool>true</bool></edit>
    <edit name="rgba"><const>none</const></edit>
    <edit name="hinting"><bool>true</bool></edit>
    <edit name="hintstyle"><const>hintslight</const></edit>
    <edit name="autohint"><bool>false</bool></edit>`;

// It has the machine's fonts and their cache, for the scripts that DejaVu lacks, but none of the machine's rules.
const fontConfiguration = `<?xml version="1.0"?>
<fontconfig>
  <dir>/usr/share/fonts</dir>
  <dir>/usr/local/share/fonts</dir>
  <dir prefix="xdg">fonts</dir>
  <dir>~/.fonts</dir>
  <cachedir>/var/cache/fontconfig</cachedir>
  <cachedir prefix="xdg">fontconfig</cachedir>
  ${aliases(generic, 'prefer')}
  ${aliases(wellKnown, 'accept')}
  <match target="pattern"><edit name="family" mode="append_last"><string>${sans}</string></edit></match>
  <match target="pattern">${rendering}</match>
  <match target="font">${rendering}</match>
  <match target="font">
    <test name="weight" compare="less_eq"><const>medium</const></test>
    <test target="pattern" name="weight" compare="more_eq"><const>bold</const></test>
    <edit name="embolden"><bool>true</bool></edit>
  </match>
  <selectfont><rejectfont><pattern><patelt name="scalable"><bool>false</bool></patelt></pattern></rejectfont></selectfont>
  <include ignore_missing="yes" prefix="xdg">fontconfig/fonts.conf</include>
</fontconfig>
`;

// Chromium and Electron take their caret and prefers-reduced-motion from GTK.
const gtkSettings = `[Settings]
gtk-enable-animations=false
gtk-cursor-blink=false
gtk-overlay-scrolling=false
gtk-theme-name=Adwaita
gtk-icon-theme-name=Adwaita
gtk-application-prefer-dark-theme=false
gtk-font-name=${sans} 10
gtk-xft-antialias=1
gtk-xft-hinting=1
gtk-xft-hintstyle=hintslight
gtk-xft-rgba=none
`;

// Of the themes built into Qt, only KDE's lets a file stop the caret. The rest undoes what else that theme would change.
const qtFont = (family: string): string => `${family},9,-1,5,50,0,0,0,0,0`;
const qtSettings = `[General]
font=${qtFont(sans)}
fixed=${qtFont(mono)}
widgetStyle=Fusion

[KDE]
CursorBlinkRate=0
SingleClick=false
widgetStyle=Fusion

[Icons]
Theme=Adwaita
`;

/** Writes the settings, as defaults that an app's own or a `homeTemplate` override, and gives the variables that name them. */
export function fixedAppearance(folders: Folders): Record<string, string> {
  for (const version of ['3.0', '4.0']) folders.write(`defaults/gtk-${version}/settings.ini`, gtkSettings);
  folders.write('defaults/kdeglobals', qtSettings);
  const defaults = folders.path('defaults');
  return {
    // Qt lets the first folder win, and GTK the last.
    XDG_CONFIG_DIRS: `${defaults}:/etc/xdg:${defaults}`,
    FONTCONFIG_FILE: folders.write('fonts.conf', fontConfiguration),
    FREETYPE_PROPERTIES: 'truetype:interpreter-version=40',
    QT_QPA_PLATFORMTHEME: 'kde',
    KDE_SESSION_VERSION: '5',
  };
}

const interfaceDefaults = `[org.gnome.desktop.interface]
enable-animations=false
cursor-blink=false
overlay-scrolling=false
font-name='${sans} 10'
`;
let compiledDefaults: Buffer | undefined;

/** On Wayland GTK goes by GSettings, whose defaults only a compiled schema can change. Adds its folder to `env`. */
export async function fixedGSettings(folders: Folders, services: Services, env: Record<string, string>): Promise<void> {
  const folder = (env.GSETTINGS_SCHEMA_DIR = [folders.path('schemas'), env.GSETTINGS_SCHEMA_DIR ?? []]
    .flat()
    .join(':')).split(':')[0]!;
  if (compiledDefaults) return void folders.write('schemas/gschemas.compiled', compiledDefaults);
  for (const name of ['org.gnome.desktop.interface.gschema.xml', 'org.gnome.desktop.enums.xml'])
    folders.write(`schemas/${name}`, readFileSync(inDataFolders(`glib-2.0/schemas/${name}`).find(existsSync)!));
  folders.write('schemas/deskwright.gschema.override', interfaceDefaults);
  await services.run('glib-compile-schemas', [folder], env);
  compiledDefaults = readFileSync(`${folder}/gschemas.compiled`);
}
