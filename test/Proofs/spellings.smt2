; RUN: %prove %s
; Divisions as authors write them (Spellings.cpp, DivisionForms.cpp, ChoiceBounds.cpp).

(declare-const x (_ BitVec 8)) (declare-const d (_ BitVec 8)) (declare-const s (_ BitVec 8))

; The twin takes it for the unsigned remainder.
(define-fun remainder-at-8-bits ((wrong Bool)) Bool
  (=> (distinct d #x00)
      (= (bvsub x (bvmul (bvsdiv x d) d)) (ite wrong (bvurem x d) (bvsrem x d)))))

; The same without signs. The twin multiplies by another number.
(define-fun unsigned-remainder-at-8-bits ((wrong Bool)) Bool
  (=> (distinct d #x00)
      (= (bvsub x (bvmul (bvudiv x d) (ite wrong s d))) (bvurem x d))))

; A quotient by a product is a chain of two. The twin lets the product wrap.
(define-fun chain-at-8-bits ((wrong Bool)) Bool
  (let ((whole (bvmul d s)) (exact (bvmul ((_ zero_extend 8) d) ((_ zero_extend 8) s))))
    (=> (and (bvsgt d #x00) (bvsgt s #x00) (bvsgt whole #x00) (or wrong (bvult exact #x0080)))
        (and (= (bvudiv x whole) (bvudiv (bvudiv x d) s))
             (= (bvsdiv x whole) (bvsdiv (bvsdiv x d) s))))))

; A masked value that counts from 1. The twin takes any mask.
(define-fun mask-from-one-at-8-bits ((wrong Bool)) Bool
  (=> (or wrong (= (bvand d (bvadd d #x01)) #x00))
      (= (ite (= (bvand x d) #x00) (bvadd d #x01) (bvand x d))
         (bvadd (bvand (bvsub x #x01) d) #x01))))

; An author's fast paths. The twins take any mask, and a negative dividend.
(define-fun mask-at-8-bits ((wrong Bool)) Bool
  (=> (and (bvsgt d #x00) (or wrong (= (bvand d (bvsub d #x01)) #x00)))
      (= (bvand x (bvsub d #x01)) (bvurem x d))))
(define-fun shift-at-8-bits ((wrong Bool)) Bool
  (=> (and (bvsgt d #x00) (= d (bvshl #x01 s)))
      (and (= (bvlshr x s) (bvudiv x d))
           (=> (or wrong (bvsge x #x00))
               (= (bvashr x s) (bvsdiv x d) (bvudiv x d))))))

; A dividend that is not positive is divided by its size. The twin floors.
(define-fun negative-at-8-bits ((wrong Bool)) Bool
  (=> (and (bvsle x #x00) (distinct x #x80) (bvsgt d #x00))
      (and (= (bvsdiv x d) (bvneg (bvudiv (bvneg x) d)))
           (= (ite wrong (bvsmod x d) (bvsrem x d)) (bvneg (bvurem (bvneg x) d))))))

; Floor and ceiling test a remainder for zero. The twin allows x = 0.
(define-fun rounding-at-8-bits ((wrong Bool)) Bool
  (=> (and (or wrong (bvsgt x #x00)) (bvsge x #x00) (bvsgt d #x00))
      (and (= (bvslt (bvsrem (bvneg x) d) #x00) (distinct (bvurem x d) #x00))
           (= (ite (= (bvurem x d) #x00) #x00 #x01)
              (bvsub (bvadd (bvudiv (bvsub x #x01) d) #x01) (bvudiv x d))))))

; Floor division compares the signs of its operands.
(declare-const wx (_ BitVec 64)) (declare-const wd (_ BitVec 64))
(define-fun negative ((v (_ BitVec 64))) Bool (bvslt v (_ bv0 64)))
(define-fun sign-of-xor ((wrong Bool)) Bool
  (=> (or wrong (not (negative wd))) (= (negative (bvxor wx wd)) (negative wx))))

; A remainder plus at most one period has a quotient that a compare gives.
(declare-const period Int) (declare-const rest Int) (declare-const shift Int)
(declare-const q Int) (declare-const r Int)
(define-fun below-twice ((wrong Bool)) Bool
  (let ((sum (+ rest shift)))
    (=> (and (<= 0 rest (- period 1)) (<= shift (ite wrong (+ period 1) period)) (>= sum 0)
             (= sum (+ (* q period) r)) (<= 0 r (- period 1)))
        (= q (ite (>= sum period) 1 0)))))

; A link of a chain of wrap-arounds keeps its value in [0, d), up and down, with
; either comparison. The twins allow periods past 2^30, and longer steps.
(declare-const t (_ BitVec 32)) (declare-const step (_ BitVec 32)) (declare-const p (_ BitVec 32))
(define-fun link-up ((wrong Bool)) Bool
  (let ((sum (bvadd t step)))
    (=> (and (bvult t p) (bvule step p) (bvult p (ite wrong #x80000000 #x40000000)))
        (and (= (bvslt sum p) (bvult sum p))
             (bvult (ite (bvslt sum p) sum (bvsub sum p)) p)))))
(define-fun link-down ((wrong Bool)) Bool
  (let ((sum (bvsub t step)))
    (=> (and (bvult t p) (bvule step (ite wrong (bvadd p #x00000001) p)) (bvult p #x40000000))
        (bvult (ite (bvslt sum #x00000000) (bvadd sum p) sum) p))))
