<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="tiles" tilewidth="8" tileheight="8" spacing="1" margin="1" tilecount="4" columns="4">
 <image source="tiles.png" width="37" height="10"/>
 <tile id="0" type="floor"/>
 <tile id="1" type="wall">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="2" type="crate">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="8" height="8"/>
  </objectgroup>
 </tile>
 <tile id="3">
  <animation>
   <frame tileid="3" duration="500"/>
   <frame tileid="0" duration="500"/>
  </animation>
 </tile>
</tileset>
