package dev.gatun.runtime.image;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads a cubin, which is a 64-bit ELF file. Anything that points outside it throws {@link IndexOutOfBoundsException}. */
final class Cubin {
    private static final int ELF_MAGIC = 0x464C457F;
    private static final int EM_CUDA = 190;
    private static final int SECTION_BYTES = 64;
    private static final int SYMBOL_BYTES = 24;

    private static final int SHT_SYMTAB = 2;
    private static final int SHT_NOBITS = 8;
    private static final int SHT_CUDA_INFO = 0x70000000;
    private static final int STT_OBJECT = 1;
    private static final int STT_FUNC = 2;
    private static final int STO_CUDA_ENTRY = 0x10;

    /** An attribute in this format has its length before its value. Any other takes four bytes in all. */
    private static final int EIFMT_SVAL = 4;

    private static final int EIATTR_KPARAM_INFO = 0x17;

    /** The form for kernels with over 4 KiB of parameters. */
    private static final int EIATTR_KPARAM_INFO_V2 = 0x45;

    private record Section(int name, int type, ByteBuffer content, int link) {}

    private Cubin() {}

    static boolean isElf(ByteBuffer bytes) {
        return bytes.limit() >= Integer.BYTES && bytes.getInt(0) == ELF_MAGIC;
    }

    static void read(ByteBuffer elf, ModuleImage image) {
        if (elf.getChar(18) != EM_CUDA || elf.get(4) != 2) {
            throw new IllegalArgumentException(
                    image.origin()
                            + " is an object file or a library for a CPU, and no cubin. Build the source with nvcc --cubin, --fatbin or --ptx.");
        }
        ModuleImage.part(elf, elf.getLong(32), (long) elf.getChar(54) * elf.getChar(56));
        List<Section> sections = sections(elf);
        ByteBuffer names = sections.get(elf.getChar(62)).content;
        Map<String, ByteBuffer> attributes = new HashMap<>();
        for (Section section : sections) {
            String name = string(names, section.name);
            if (section.type == SHT_CUDA_INFO) {
                attributes.put(name, section.content);
            }
        }
        for (Section table : sections) {
            for (int at = 0; table.type == SHT_SYMTAB && at < table.content.limit(); at += SYMBOL_BYTES) {
                ByteBuffer symbol = ModuleImage.part(table.content, at, SYMBOL_BYTES);
                String name = string(sections.get(table.link).content, symbol.getInt(0));
                int type = symbol.get(4) & 0xf;
                if (type == STT_FUNC && (symbol.get(5) & STO_CUDA_ENTRY) != 0) {
                    image.addKernel(
                            name,
                            parameters(attributes.getOrDefault(".nv.info." + name, ByteBuffer.allocate(0))),
                            false);
                } else if (type == STT_OBJECT && !name.startsWith(".") && !name.startsWith("$")) {
                    image.addVariable(name);
                }
            }
        }
    }

    private static List<Section> sections(ByteBuffer elf) {
        List<Section> sections = new ArrayList<>();
        for (int k = 0; k < elf.getChar(60); k++) {
            ByteBuffer header = ModuleImage.part(elf, elf.getLong(40) + (long) k * elf.getChar(58), SECTION_BYTES);
            int type = header.getInt(4);
            // Some of NVIDIA's own types describe memory, and have a size but no content.
            boolean stored = type != SHT_NOBITS && type >= 0 && type <= SHT_CUDA_INFO;
            ByteBuffer content =
                    stored ? ModuleImage.part(elf, header.getLong(24), header.getLong(32)) : ByteBuffer.allocate(0);
            sections.add(new Section(header.getInt(0), type, content, header.getInt(40)));
        }
        return sections;
    }

    private static List<Parameter> parameters(ByteBuffer attributes) {
        Map<Integer, Parameter> byPosition = new TreeMap<>();
        int at = 0;
        while (at < attributes.limit()) {
            int attribute = attributes.get(at + 1);
            int length = attributes.get(at) == EIFMT_SVAL ? attributes.getChar(at + 2) : 0;
            ByteBuffer value = ModuleImage.part(attributes, at + 4L, length);
            if (attribute == EIATTR_KPARAM_INFO || attribute == EIATTR_KPARAM_INFO_V2) {
                int bytes = attribute == EIATTR_KPARAM_INFO ? value.getInt(8) >>> 18 : value.getChar(8);
                byPosition.put((int) value.getChar(4), Parameter.ofSize(bytes));
            }
            at += 4 + length;
        }
        return List.copyOf(byPosition.values());
    }

    private static String string(ByteBuffer table, int start) {
        int end = start;
        while (table.get(end) != 0) {
            end++;
        }
        return StandardCharsets.UTF_8.decode(table.slice(start, end - start)).toString();
    }
}
