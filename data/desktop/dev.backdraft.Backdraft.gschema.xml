<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="backdraft">
  <schema id="dev.backdraft.Backdraft" path="/dev/backdraft/Backdraft/">
    <key name="window-size" type="(ii)">
      <default>(1280, 800)</default>
      <summary>Width and height of a new window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether a new window is maximized</summary>
    </key>
    <key name="show-timeline" type="b">
      <default>true</default>
      <summary>Whether the timeline is shown</summary>
    </key>
    <key name="show-details" type="b">
      <default>true</default>
      <summary>Whether the details pane is shown</summary>
    </key>
    <key name="details-width" type="i">
      <range min="0" max="32767"/>
      <default>0</default>
      <summary>Width of the details pane, or 0 for the least that it needs</summary>
    </key>
    <key name="color-by" type="s">
      <choices>
        <choice value="auto"/>
        <choice value="category"/>
        <choice value="library"/>
      </choices>
      <default>'auto'</default>
      <summary>What the color of a function stands for</summary>
    </key>
    <key name="diff-colors" type="s">
      <choices>
        <choice value="red-green"/>
        <choice value="red-blue"/>
      </choices>
      <default>'red-green'</default>
      <summary>The colors for more and less in a comparison</summary>
    </key>
    <key name="symbol-places" type="aay">
      <default>[]</default>
      <summary>Folders, archives and files that are searched for symbols</summary>
    </key>
  </schema>
</schemalist>
