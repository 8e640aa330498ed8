const onClick = (context: string, action: string): string =>
  `<context name="${context}"><mousebind button="Left" action="Click"><action name="${action}"/></mousebind></context>`;

/**
 * Openbox with no key bindings, which would take shortcuts from the app, and none for clicks inside a window, which
 * would activate a window that gets background input. The driver activates windows itself.
 */
export const openboxConfiguration = `<?xml version="1.0" encoding="UTF-8"?>
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <focus><focusNew>yes</focusNew><followMouse>no</followMouse><focusLast>yes</focusLast></focus>
  <placement><policy>Smart</policy><center>yes</center></placement>
  <theme><name>Clearlooks</name><animateIconify>no</animateIconify></theme>
  <desktops><number>1</number><popupTime>0</popupTime></desktops>
  <resize><popupShow>Never</popupShow></resize>
  <keyboard><rebindOnMappingNotify>no</rebindOnMappingNotify></keyboard>
  <mouse>
    <screenEdgeWarpTime>0</screenEdgeWarpTime>
    <context name="Titlebar"><mousebind button="Left" action="Drag"><action name="Move"/></mousebind></context>
    ${onClick('Close', 'Close')}
    ${onClick('Iconify', 'Iconify')}
    ${onClick('Maximize', 'ToggleMaximize')}
  </mouse>
</openbox_config>
`;
