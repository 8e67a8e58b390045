"""Lines of text in many scripts and fonts, drawn as captions and signs are, and spoiled as video spoils them."""

# ruff: noqa: RUF001

import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import regex
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

SENTENCES = {
    "latin": "The quick brown fox jumps over a lazy dog. Exit 24, open 9:30 - 18:00 (Mon/Fri) $5.99 www.shop.com "
    "Well... it's 100% free! Où est la gare? Straße für Mädchen, mañana será. Zażółć gęślą příliš ışık não",
    "code": "def main(): x[i] += 1; {a|b} ~/src $ ls -la #include <b> a_b == -> @user && 3.14 0x1F ^ ± ° © € § ¿ µ",
    "greek": "Το τρένο φεύγει σε μία ώρα από τον κεντρικό σταθμό της πόλης",
    "chinese": "我们 明天 早上出发 请注意 安全 一二三 出口 北京市 欢迎光临 这里 没有人 知道 银行 停车场， 谢谢。 小心",
    "japanese": "この道を まっすぐ 行けば 海に 出ます コーヒー ショップ 東京駅 ありがとう、 ください。 テレビ",
    "vietnamese": "Hôm nay trời đẹp nên chúng tôi muốn đi dạo ở phố cổ. Cửa hàng mở lúc bảy giờ, xin giữ yên lặng và "
    "để xe phía ngoài. Tiếng Việt của bạn thật tuyệt, hãy thử một lần nữa nhé mỗi tuần sẽ gặp chị ấy",
    "cyrillic": "Сегодня вечером в городе ожидается сильный дождь. Вход через главную улицу, магазин закрыт. "
    "Аптека работает ежедневно, если хочешь ещё чаю. Дякую, її немає вдома. Осторожно двери площадь",
    "arabic": "مرحبا بكم في المدينة القديمة محطة القطار على اليمين ممنوع الوقوف هنا شكرا جزيلا صيدلية مطعم خروج پنج",
    "hebrew": "ברוכים הבאים לעיר העתיקה תחנת הרכבת נמצאת מימין אסור לחנות כאן תודה רבה בית ספר",
    "hangul": "오늘 저녁에는 비가 많이 내리겠습니다 서울역 출구는 오른쪽에 있어요 주차 금지 "
    "감사합니다 약국 식당 정말 괜찮아",
    "thai": "วันนี้ อากาศดีมาก สถานีรถไฟ อยู่ทางขวา ห้ามจอดรถ ขอบคุณครับ ร้านอาหาร ยินดีต้อนรับ",
    "devanagari": "आज शाम शहर में तेज़ बारिश होगी रेलवे स्टेशन दाईं ओर है यहाँ गाड़ी खड़ी करना मना धन्यवाद दिल्ली",
    "bengali": "আজ সন্ধ্যায় শহরে বৃষ্টি হবে রেল স্টেশন ডান দিকে ধন্যবাদ বাংলা",
    "tamil": "இன்று மாலை நகரத்தில் மழை பெய்யும் ரயில் நிலையம் நன்றி வணக்கம்",
    "georgian": "დღეს საღამოს ქალაქში წვიმა იქნება სადგური მარჯვნივ არის მადლობა",
    "armenian": "Այսօր երեկոյան քաղաքում անձրև է սպասվում կայարանը աջ կողմում",
}
# Of the lines drawn. The other scripts have 1 each.
SHARES = {"latin": 7, "chinese": 2, "japanese": 3, "vietnamese": 4, "cyrillic": 4, "hangul": 2, "arabic": 2}
HAN = [bytes([row, cell]).decode("gb2312") for row in range(0xB0, 0xD7) for cell in range(0xA1, 0xFF)]
KANA = [chr(code) for code in (*range(0x3041, 0x3094), *range(0x30A1, 0x30F4))]


@cache
def characters(font: Path) -> set[str]:
    return set(map(chr, TTFont(font, fontNumber=0, lazy=True).getBestCmap() or ()))


def fonts_by_script(folders: list[Path]) -> dict[str, list[Path]]:
    fonts: dict[str, list[Path]] = {script: [] for script in SENTENCES}
    for path in sorted(path for folder in folders for path in folder.rglob("*.tt[fc]")):
        for script, sentence in SENTENCES.items():
            if set(sentence) <= characters(path):
                fonts[script].append(path)
    return {script: paths for script, paths in fonts.items() if paths}


def phrase(script: str, chance: random.Random) -> str:
    """Real words, or their letters shuffled so that no word can be learnt."""
    words = chance.choices(SENTENCES[script].split(), k=chance.randint(1, 4))
    if chance.random() < 0.4:
        letters = regex.findall(r"\X", SENTENCES[script].replace(" ", ""))
        if script in ("chinese", "japanese"):
            letters = HAN + KANA * 30 * (script == "japanese")
        words = ["".join(chance.choices(letters, k=chance.randint(2, 6))) for _ in words]
    text = ("" if script in ("chinese", "japanese") and chance.random() < 0.6 else " ").join(words)
    return text.upper() if script != "georgian" and chance.random() < 0.3 else text


def drawn(text: str, font: Path, chance: random.Random) -> tuple[np.ndarray, np.ndarray]:
    """A picture, and the corners that a detector might give."""
    face = ImageFont.truetype(font, 40)
    left, top, right, bottom = face.getbbox(text)
    size = right - left + 60, bottom - top + 60
    noise = np.random.default_rng(chance.getrandbits(32))
    dark, light = noise.integers(0, 100, 3), noise.integers(160, 256, 3)
    outlined = chance.random() < 0.3
    ink, ground = (light, noise.integers(0, 200, 3)) if outlined else chance.sample([dark, light], 2)
    blotches = cv2.resize(noise.normal(0, chance.uniform(0, 35 if outlined else 15), (4, size[0] // 20, 3)), size)
    image = Image.fromarray(np.clip(ground + blotches, 0, 255).astype(np.uint8))
    place = 30 - left, 30 - top
    ImageDraw.Draw(image).text(place, text, tuple(ink.tolist()), face, stroke_width=2 * outlined, stroke_fill="black")
    scale = chance.uniform(0.3, 1) * np.array([chance.uniform(0.75, 1.15), 1])
    pixels = cv2.resize(np.asarray(image), None, fx=scale[0], fy=scale[1], interpolation=cv2.INTER_AREA)
    pixels = cv2.GaussianBlur(pixels, (0, 0), chance.uniform(0.2, 1))
    pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, chance.randint(35, 95)])[1], 1)
    x1, y1, x2, y2 = 30 - noise.uniform(2, 12, 4)
    corners = np.array([[x1, y1], [size[0] - x2, y1], [size[0] - x2, size[1] - y2], [x1, size[1] - y2]])
    return pixels, ((corners + noise.normal(0, 1, (4, 2))) * scale).astype(np.float32)


def lines(fonts: dict[str, list[Path]], count: int) -> Iterator[tuple[str, Path, str, np.ndarray, np.ndarray]]:
    """Script, font, text, picture and corners."""
    chance = random.Random(0)
    for script in chance.choices(list(fonts), [SHARES.get(script, 1) for script in fonts], k=count):
        text, font = phrase(script, chance), chance.choice(fonts[script])
        text = "".join(letter for letter in text if letter in characters(font)).strip() or "1"
        yield script, font, text, *drawn(text, font, chance)
