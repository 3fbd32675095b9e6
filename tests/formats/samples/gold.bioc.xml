<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE collection SYSTEM "BioC.dtd">
<collection><source/><date/><key/>
<document><id>71</id>
  <passage><infon key="type">title</infon><offset>0</offset><text>On urea.</text>
    <annotation id="0"><infon key="type">Chemical</infon><infon key="MESH">D014508</infon>
      <location offset="3" length="4"/><text>urea</text></annotation>
    <annotation id="1"><infon key="type">MeSH_Indexing_Chemical</infon><location offset="0" length="0"/><text/></annotation>
  </passage>
  <passage><infon key="type">abstract</infon><offset>9</offset>
    <sentence><offset>9</offset><text>It was wet.</text></sentence>
    <sentence><offset>21</offset><text>So was β-carotene.</text>
      <annotation id="2"><infon key="type">Chemical</infon><location offset="28" length="10"/><text>β-carotene</text></annotation>
    </sentence>
  </passage>
</document>
</collection>
