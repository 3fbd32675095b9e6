<?xml version="1.0" encoding="UTF-8"?><?xml-stylesheet href="spl.xsl" type="text/xsl"?>
<document xmlns="urn:hl7-org:v3"><title>Cream<sup>®</sup></title><effectiveTime value="20140113"/><setId root="a-1"/>
<author><name>Not part of the text</name></author>
<component><structuredBody>
<component><section><subject><manufacturedProduct><manufacturedProduct><name>Cream</name>
<asEntityWithGeneric><genericMedicine><name>urea</name></genericMedicine></asEntityWithGeneric>
<ingredient><ingredientSubstance><name>TALC</name></ingredientSubstance></ingredient>
</manufacturedProduct></manufacturedProduct></subject></section></component>
<component><section><code code="34089-3"/><title>11 DESCRIPTION</title><text>
<paragraph>It holds <content styleCode="bold">urea</content><footnote>Dried.</footnote> and talc.</paragraph>
</text></section></component>
</structuredBody></component></document>
