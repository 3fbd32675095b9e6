<full-text-retrieval-response xmlns="http://www.elsevier.com/xml/svapi/article/dtd" xmlns:ce="http://www.elsevier.com/xml/common/dtd" xmlns:prism="urn:prism" xmlns:dc="urn:dc">
<coredata><prism:doi>10.5555/e1</prism:doi><dc:title>On MgCl2</dc:title><prism:coverDate>2017-09-01</prism:coverDate><dc:description>Again.</dc:description></coredata>
<originalText><article>
<ce:floats><ce:table><ce:label>Table 1</ce:label><ce:alt-text>Table 1</ce:alt-text><tgroup><tbody><row><entry morerows="1">a</entry><entry>b</entry></row><row><entry>c</entry></row></tbody></tgroup></ce:table></ce:floats>
<head><ce:title>On MgCl<ce:inf>2</ce:inf></ce:title><ce:author-group>Somebody</ce:author-group>
<ce:abstract><ce:abstract-sec><ce:simple-para>It is wet.</ce:simple-para></ce:abstract-sec></ce:abstract></head>
<body><ce:sections><ce:section><ce:label>1</ce:label><ce:section-title>Methods</ce:section-title>
<ce:para>We used 5<ce:hsp sp="0.25"/>g of CH<ce:inf>2</ce:inf><ce:glyph name="dbnd"/>CH<ce:inf>2</ce:inf> and NO<ce:cross-ref refid="bb2">
  <ce:sup>2</ce:sup></ce:cross-ref>.</ce:para></ce:section></ce:sections></body>
<tail><ce:bibliography>Not part of the text</ce:bibliography></tail>
</article></originalText>
</full-text-retrieval-response>
