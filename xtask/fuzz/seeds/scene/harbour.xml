<?xml version="1.0" encoding="utf-8"?>
<Root level="Harbour">
  <Group name="码头">
    <Transform posX="10" rotY="90" scaleZ="2"/>
    <Node name="Crate">
      <Transform posX="12.5" posZ="-4" rotX="30" scaleY="3"/>
      <MeshRenderer>
        <Mesh Mesh="box" Shader="Lit">
          <Color hasColor="True" r="0.75" b="0.25" a="1"/>
          <Lightmap LightmapIndex="2" OffsetX="0.125" OffsetW="2E-06"/>
        </Mesh>
        <Mesh Mesh="lid" Shader="Lit">
          <Color r="1"/>
          <Lightmap IsStatic="False" LightmapIndex="1"/>
        </Mesh>
      </MeshRenderer>
    </Node>
    <Node name="Rope &amp; hook"/>
  </Group>
  <Group>
    <Node name="Crate">
      <MeshRenderer>
        <Mesh Mesh="box" Shader="Lit">
          <Color hasColor="True" r="0.75" b="0.25" a="1"/>
          <Lightmap IsStatic="True" LightmapIndex="-1" OffsetX="0.5"/>
        </Mesh>
      </MeshRenderer>
    </Node>
  </Group>
  <Group name="Boats">
    <Node name="Skiff"/>
  </Group>
</Root>
