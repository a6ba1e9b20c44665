"""Function words, by language.

The lists are short on purpose: a needless mark costs a glance, a missing one can cost a wrong grade. So words that
often carry a topic (us, may, will, can, mine, against, without) are not here.
"""

from collections.abc import Mapping

STOP_WORDS: Mapping[str, str] = {
    "ar": """في من إلى على عن مع و أو أن إن ما ماذا لماذا كيف متى أين هل هو هي هم هذا هذه ذلك تلك التي الذي الذين كان
        كانت قد لا لم لن ثم كل بين عند أي""",
    "da": "af at de den der det du en er et for fra har hvad hvem hvor hvordan hvorfor i jeg med og om på som til var",
    "de": """aber als am an auch auf aus bei das dass dem den der des die ein eine einem einen einer eines er es für hat
        haben ich im in ist kann man mit nach nicht oder sich sie sind über um und vom von wann war warum was welche
        welcher wer werden wie wir wird wo zu zum zur""",
    "en": """a about after also am an and any are aren't as at be because been before being between both but by can't
        cannot could couldn't did didn't do does doesn't don't during each for from had hadn't has hasn't have haven't
        having he her here herself him himself his how i if in into is isn't it its itself many me might much must
        mustn't my no nor not of on onto or ought our shall she should shouldn't so some such than that the their them
        themselves then there these they this those through to too upon very was wasn't we were weren't what when
        where whether which while who whom whose why with won't would wouldn't you your""",
    "es": """a al como cómo con cuál cuándo de del dónde e el ella en entre es esta este fue ha la las le lo los más no
        o para pero por que qué quién se sobre son su sus un una unas unos y""",
    "fr": """à au aux avec ce ces cette comment d dans de des du elle en est et il ils je l la le les leur mais ne nous
        on ou où par pas pour pourquoi qu quand que quel quelle quelles quels qui sa se ses sont sur un une vous y""",
    "it": """a agli ai al all alla alle che chi come con cosa d da dal dall dalla degli dei del dell della delle di
        dove e è gli ha i il in l la le lo ma nei nel nell nella non o per perché quale quando si sono su sul sull
        sulla tra un una uno""",
    "nl": """aan als bij dat de die dit door een en er het hoe ik in is je met naar niet of om op over te uit van voor
        waar waarom wanneer wat welke wie wordt zijn""",
    "no": "av at de den der det du en er et for fra har hva hvem hvor hvordan hvorfor i jeg med og om på som til var å",
    "pt": """a à ao aos as às com como da das de do dos e é em entre foi mais mas na não nas no nos o onde os ou para
        pela pelo por qual quando que quem são se seu sobre sua um uma""",
    "ru": """а был была были было бы в во где для до его ее её же за и из или их к как какие какой когда кто ли на не
        но о об он она они от по почему при с со такое то у что это я""",
    "sv": "att av de den det du en ett för från har hur i jag med när och om på som till vad var varför vem är",
}

UNSPACED_STOP_WORDS = """
    为什么 為什麼 是什么 是什麼 什么是 什麼是 什么 什麼 在哪里 在哪裡 哪里 哪裡 有哪些 哪些 如何 怎么样 怎麼樣 怎么 怎麼
    怎样 怎樣 是否 是谁 是誰 谁是 誰是 多少 以及 关于 關於
    คืออะไร คือ อะไร อย่างไร เมื่อไหร่ เมื่อไร เมื่อใด ที่ไหน ทำไม เท่าไหร่ เท่าไร ใคร และ หรือ ของ เป็น
"""
"""Chinese and Thai words that are long or rare enough to be cut out of a title that has no spaces."""

CHINESE_PARTICLES = "的是和与與吗嗎"
"""These are also parts of words (目的, 和平), so they are cut out only where whole words can remain."""
