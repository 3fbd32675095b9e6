<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE us-patent-grant SYSTEM "us-patent-grant-v45-2014-04-03.dtd" [ ]>
<us-patent-grant lang="EN" country="US" date-publ="20200107">
<us-bibliographic-data-grant>
<publication-reference><document-id><country>US</country><doc-number>09000001</doc-number><kind>B2</kind></document-id></publication-reference>
<invention-title>Dry <i>p</i>-cresol</invention-title>
<us-references-cited><othercit>Not part of the text</othercit></us-references-cited>
</us-bibliographic-data-grant>
<abstract><p>It is dried over P<sub>2</sub>O<sub>5</sub>.</p></abstract>
<description>
<?BRFSUM description="Brief Summary" end="lead"?>
<heading level="1">BACKGROUND</heading>
<p num="0001">In the formula,<ul><li>R<sup>1 </sup>is methyl.</li></ul></p>
<heading level="1">Example 1</heading>
<heading level="1">4-Methylphenol</heading>
<p>We got β-pinene.<tables><table><tgroup cols="3">
<colspec colname="offset"/><colspec colname="1"/><colspec colname="2"/>
<tbody>
<row><entry/><entry namest="offset" nameend="2"/></row>
<row><entry>1</entry><entry>2-chloro-4-</entry><entry>80</entry></row>
<row><entry/><entry>nitrophenol</entry><entry/></row>
<row><entry>2</entry><entry colname="2">75</entry></row>
</tbody></tgroup></table></tables></p>
</description>
<claims>
<claim num="00001"><claim-text>1. A mixture of<claim-text>urea</claim-text></claim-text></claim>
<claim num="00002"><claim-text>2. That of <claim-ref idref="CLM-00001">claim 1</claim-ref>.</claim-text></claim>
</claims>
</us-patent-grant>
