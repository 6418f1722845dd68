package input

// layout is a keyboard for another script: each of its letters, and in the same
// order what that key types on the US layout.
type layout struct{ letters, keys string }

// layouts are the standard ones, as xkeyboard-config has them. Where several share a script, the commonest is first.
var layouts = [...]layout{
	{ // Russian, Ukrainian, Belarusian and Kazakh
		"ёйцукенгшщзхъфывапролджэячсмитьбюЁЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮїґієЇҐІЄўЎәңғүұқөһӘҢҒҮҰҚӨҺ",
		"`qwertyuiop[]asdfghjkl;'zxcvbnm,.~QWERTYUIOP{}ASDFGHJKL:\"ZXCVBNM<>]\\s'}|S\"oO245890-=@$%*()_+",
	},
	{ // Serbian and Macedonian
		"љњертзуиопшђжасдфгхјклчћџцвбнмЉЊЕРТЗУИОПШЂЖАСДФГХЈКЛЧЋЏЦВБНМѕѓќЅЃЌ",
		"qwertyuiop[]\\asdfghjkl;'xcvbnmQWERTYUIOP{}|ASDFGHJKL:\"XCVBNMy]'Y}\"",
	},
	{ // Bulgarian
		"уеишщксдзцьяаожгтнвмчюйъэфхпрлбыУЕИШЩКСДЗЦѝЯАОЖГТНВМЧЮЙЪЭФХПРЛБ",
		"wertyuiop[asdfghjkl;'zxcvbnm,./QWERTYUIOP{ASDFGHJKL:\"ZXCVBNM<>?",
	},
	{ // Mongolian
		"ещфцужэнгшүзкъйыбөахролдпячёсмитьвюЕЩФЦУЖЭНГШҮЗКЪЙЫБӨАХРОЛДПЯЧЁСМИТЬВЮ",
		"-=qwertyuiop[]asdfghjkl;'zxcvbnm,./_+QWERTYUIOP{}ASDFGHJKL:\"ZXCVBNM<>?",
	},
	{ // Greek
		"ςερτυθιοπασδφγηξκλζχψωβνμΣΕΡΤΥΘΙΟΠΑΔΦΓΗΞΚΛΖΧΨΩΒΝΜ",
		"wertyuiopasdfghjklzxcvbnmWERTYUIOPADFGHJKLZXCVBNM",
	},
	{ // Hebrew
		"קראטוןםפשדגכעיחלךףזסבהנמצתץ",
		"ertyuiopasdfghjkl;zxcvbnm,.",
	},
	{ // Arabic
		"ذضصثقفغعهخحجدشسيبلاتنمكطئءؤرىةوزظًٌَُّإٍِأـْآ",
		"`qwertyuiop[]asdfghjkl;'zxcvnm,./~QWERYASHJXN",
	},
	{ // Persian
		"ضصثقفغعهخحجچشسیبلاتنمکگظطزرذدپوـًٌٍَُِّْؤئيإأآةكٓژٰٔء",
		"qwertyuiop[]asdfghjkl;'zxcvbnm,_QWERTYUIASDFGHJZXCVNM",
	},
	{ // Armenian
		"ֆձօէղճփբսմուկըթծցջվգեանիտհպրժդչյզլքխշռՖՁևՕԷՂՃՓԲՍՄՈՒԿԸԹԾՑՋՎԳԵԱՆԻՏՀՊՐԺԴՉՅԶԼՔԽՇՌ",
		"120-=qwertyuiop[]asdfghjkl;'zxcvbnm,./!@&)_+QWERTYUIOP{}ASDFGHJKL:\"ZXCVBNM<>?",
	},
	{ // Georgian
		"ქწერტყუიოპასდფგჰჯკლზხცვბნმჭღთშჟძჩ",
		"qwertyuiopasdfghjklzxcvbnmWRTSJZC",
	},
	{ // InScript, for India's scripts
		"ॊृौैाीूबहगदजड़ॉोे्िुपरकतचटॆंमनवलसयऒऍॅःऋऔऐआईऊभङघधझढञऑओएअइउफऱखथछठऎँणऩऴळशषय़",
		"`=qwertyuiop[]\\asdfghjkl;'zxcvbnm/~!@_+QWERTYUIOP{}|ASDFGHJKL:\"ZXCVBNM<?",
	},
	{ // Sinhala
		"ඍඇඑරතයඋඉඔපඅසදෆගහජකලඤඳචවබනමඎඈඒ්ථඌඊඕඵආශධඝඃඣඛළඥඬඡභණඹ",
		"qwertyuiopasdfghjklzxcvbnmQWERTUIOPASDGHJKLZXCBNM",
	},
	{ // Thaana
		"ްއެރތޔުިޮޕަސދފގހޖކލޒޗވބނމޤޢޭޜޓޠޫީޯާށޑޣޙޛޚޅޡޘޝޥޞޏޟ",
		"qwertyuiopasdfghjklzcvbnmQWERTYUIOASDGHJKLZXCVBNM",
	},
	{ // Thai
		"ๅภถุึคตจขชๆไำพะัีรนยบลฃฟหกดเ้่าสวงผปแอิืทมใฝูฎฑธํ๊ณฯญฐฅฤฆฏโฌ็๋ษศซฉฮฺ์ฒฬฦ",
		"14567890-=qwertyuiop[]\\asdfghjkl;'zxcvbnm,./^ERTYUIOP{|ASDFGHJKL:CVBN<>?",
	},
	{ // Lao
		"ຢຟໂຖຸູຄຕຈຂຊໍົໄຳພະິີຣນຍບລໜັຫກດເ້່າສວງຜປແອຶືທມໃຝ໌ຼຮຽໝ໊໋ຯໆ",
		"1234567890-=qwertyuiop[]\\asdfghjkl;'zxcvbnm,./%^IP|HJCM",
	},
	{ // Khmer
		"ឥឲឆឹេរតយុិោផៀឪឮាសដថងហ្កលើ់ឋខចវបនម៊ៗ៍័៏៌ឈឺែឬទួូីៅភឿឧឭៃឌធអះញគឡ៉ឍឃជពណំ",
		"-=qwertyuiop[]\\asdfghjkl;'zxcvbnm/@^&*_QWERTYUIOP{}|SDFGHJKL\"ZXCBNM",
	},
	{ // Burmese
		"ဆတနမအပကငသစဟဩေျိ်ါ့ြုူးဖထခလဘညာဎဍၒဋရဈဝဣဤဥဿဏဧဪဗှီ္ွံဲဒဓဂဇဌဃဠယဉဦ",
		"qwertyuiop[]asdfghjkl;zxcvbnm~!@#&QWETUOP{}ASDFGHJKL:ZXCVBNM",
	},
	{ // Tibetan
		"ཀཁགངིེོུཅཆཇཉཝཏཐདནཔཕབམཙཚཛཞཟའཡརལཤསཧཨཿྐྑྒྔ྄ྀཻཽྕྖྗྙྭྟྠྡྣྤྥྦྨྩྪྫྮྯཱྱྲླྴྶྷྸ",
		"qwertyuiop[]\\asdfghjkl;'zxcvbnm,./_QWERTYUIOP{}|ASDFGHJKL:\"ZXCVBNM<>?",
	},
	{ // Korean
		"ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡㅃㅉㄸㄲㅆㅒㅖ",
		"qwertyuiopasdfghjklzxcvbnmQWERTOP",
	},
}
