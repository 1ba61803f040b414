"""Memory written out as Intel HEX and as S-records."""


def intel_hex(data, address=0x2000_0000, width=16):
    def record(kind, offset, payload):
        body = bytes([len(payload), offset >> 8, offset & 0xFF, kind]) + payload
        return f":{body.hex().upper()}{-sum(body) & 0xFF:02X}\n"

    lines, base = [], None
    for at in range(0, len(data), width):
        upper, offset = divmod(address + at, 0x10000)
        if upper != base:
            base = upper
            lines.append(record(4, 0, base.to_bytes(2, "big")))
        lines.append(record(0, offset, data[at : at + width]))
    return "".join([*lines, record(1, 0, b"")]).encode()


def s_records(data, address=0x2000_0000, width=16):
    def record(kind, fields):
        body = bytes([len(fields) + 1]) + fields
        return f"S{kind}{body.hex().upper()}{~sum(body) & 0xFF:02X}\n"

    lines = [
        record(3, (address + at).to_bytes(4, "big") + data[at : at + width])
        for at in range(0, len(data), width)
    ]
    return "".join([record(0, b"\0\0dump"), *lines, record(7, bytes(4))]).encode()
