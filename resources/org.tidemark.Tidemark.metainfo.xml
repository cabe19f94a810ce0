<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.tidemark.Tidemark</id>
  <name>Tidemark</name>
  <summary>Find and purge dead cache generations in Redis</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Applications that put their version in each cache key leave a dead generation behind with every deploy, until
      Redis is full and refuses writes. Tidemark charts memory per generation against a red line, purges the dead ones
      in one click, and works out how much memory the server needs.
    </p>
    <p>A purge checks every key first, and one key in use spares its whole generation.</p>
  </description>
  <launchable type="desktop-id">org.tidemark.Tidemark.desktop</launchable>
  <provides>
    <binary>tidemark</binary>
  </provides>
  <requires>
    <display_length compare="ge">640</display_length>
  </requires>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.2.0" date="2027-01-04"/>
    <release version="0.1.0" date="2027-01-04"/>
  </releases>
</component>
